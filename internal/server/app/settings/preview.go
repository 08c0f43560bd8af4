package settings

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/samekey/samekey/internal/config"
	"github.com/samekey/samekey/internal/domain/analysis"
	"github.com/samekey/samekey/internal/domain/auth"
	"github.com/samekey/samekey/internal/domain/cases"
	"github.com/samekey/samekey/internal/server/app/core"
	"github.com/samekey/samekey/internal/server/store"
	"github.com/samekey/samekey/reconcile"
)

// previewPatience ends a count before a proxy would end the request.
const previewPatience = 20 * time.Second

// receiverPatience ends the search of a large ledger for receivers that it may not have.
const receiverPatience = 3 * time.Second

// previewTurn lets one preview at a time have its records in the process's memory.
var previewTurn = make(chan struct{}, 1)

// PreviewConfiguration says what saving a configuration in place of the one in force would do.
func (s *Service) PreviewConfiguration(ctx context.Context, actor auth.Actor, yaml string) (analysis.Preview, error) {
	current, err := s.Configuration(ctx, actor)
	if err != nil {
		return analysis.Preview{}, err
	}
	previews, err := s.PreviewAll(ctx, current, yaml)
	if err != nil {
		return analysis.Preview{}, err
	}
	unknown, err := s.unknownReceivers(ctx, current, yaml)
	for _, name := range unknown {
		previews[0].Warnings = append(previews[0].Warnings,
			"The receiver "+name+" is not built in, and no record or connection of it was found. Check its spelling.")
	}
	return previews[0], err
}

// unknownReceivers lists the receivers that a change brings in, and that nothing else names.
func (s *Service) unknownReceivers(ctx context.Context, current core.Configuration, yaml string) ([]string, error) {
	next, err := parseConfiguration(yaml)
	if err != nil {
		return nil, err
	}
	connections, err := s.store.Connections(ctx)
	if err != nil {
		return nil, err
	}
	looking, cancel := context.WithTimeout(ctx, receiverPatience)
	defer cancel()
	var unknown []string
	for _, name := range current.File.NewReceivers(next) {
		if slices.ContainsFunc(connections, func(c store.Connection) bool { return c.Name == name }) {
			continue
		}
		found, err := s.store.HasRecordsAt(looking, name)
		if err != nil && looking.Err() == nil {
			return nil, err
		}
		if !found {
			unknown = append(unknown, name)
		}
	}
	return unknown, nil
}

// PreviewAll reads the records once for several configurations.
func (s *Service) PreviewAll(ctx context.Context, current core.Configuration, texts ...string) ([]analysis.Preview, error) {
	previews, engines := make([]analysis.Preview, len(texts)), make([]reconcile.Config, len(texts))
	receivers := []string{}
	for i, text := range texts {
		next, err := parseConfiguration(text)
		if err != nil {
			return nil, err
		}
		engines[i] = next.Engine
		previews[i] = analysis.Preview{Version: current.Version, Difference: config.Difference(current.YAML, text), Warnings: current.File.Warnings(next)}
		if changed := current.File.ChangedReceivers(next); changed == nil || receivers == nil {
			receivers = nil
		} else {
			receivers = append(receivers, changed...)
		}
	}

	counting, cancel := context.WithTimeout(ctx, previewPatience)
	defer cancel()
	forecasts, coverage, err := s.foresee(counting, current, receivers, engines)
	if err != nil && errors.Is(counting.Err(), context.DeadlineExceeded) {
		return previews, nil
	}
	for i, forecast := range forecasts {
		previews[i].Cases = &analysis.Effect{Forecast: forecast, Coverage: coverage}
		if lost := forecast.DuplicatesLost; lost > 0 {
			previews[i].Warnings = append(previews[i].Warnings,
				fmt.Sprintf("Open duplicates that would no longer count as such: %d. Samekey would miss later ones like them too.", lost))
		}
	}
	return previews, err
}

func (s *Service) foresee(ctx context.Context, current core.Configuration, receivers []string, engines []reconcile.Config) ([]cases.Forecast, analysis.Coverage, error) {
	if receivers != nil && len(receivers) == 0 {
		return make([]cases.Forecast, len(engines)), analysis.Coverage{Whole: true}, nil
	}
	select {
	case previewTurn <- struct{}{}:
		defer func() { <-previewTurn }()
	case <-ctx.Done():
		return nil, analysis.Coverage{}, ctx.Err()
	}
	return s.core.Judge(current).Preview(ctx, receivers, engines...)
}
