// Package views draws the pages. Each page's file registers a component for a type of package page.
package views

import (
	"context"
	"fmt"
	"io"
	"reflect"

	"github.com/a-h/templ"

	"github.com/samekey/samekey/internal/auth"
	"github.com/samekey/samekey/internal/page"
)

var components = map[reflect.Type]func(any) templ.Component{}

func register[P any](component func(P) templ.Component) {
	components[reflect.TypeFor[P]()] = func(data any) templ.Component { return component(data.(P)) }
}

type frameKey struct{}

// Render writes the page that shows data, which is one of the types of package page.
func Render(ctx context.Context, w io.Writer, f page.Frame, data any) error {
	component, ok := components[reflect.TypeOf(data)]
	if !ok {
		return fmt.Errorf("no view shows a %T", data)
	}
	return component(data).Render(context.WithValue(ctx, frameKey{}, f), w)
}

func frame(ctx context.Context) page.Frame { return ctx.Value(frameKey{}).(page.Frame) }

// may decides only what is drawn. The use cases check the role themselves.
func may(ctx context.Context, permission auth.Permission) bool {
	return frame(ctx).Actor.May(permission)
}
