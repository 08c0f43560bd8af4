package reference_test

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/samekey/samekey/ingest"
	"github.com/samekey/samekey/internal/config"
	"github.com/samekey/samekey/internal/providers"
	"github.com/samekey/samekey/internal/tools/reference"
	"github.com/samekey/samekey/reconcile"
)

func printed(t *testing.T, topic, name string) string {
	t.Helper()
	text, err := reference.Text(topic, name)
	if err != nil {
		t.Fatal(err)
	}
	return text
}

func TestEveryPrintedProfileParsesBackToTheBuiltInOne(t *testing.T) {
	for name, want := range providers.Config().BuiltIn {
		text := printed(t, "profiles", name)
		file, err := config.Parse([]byte(text))
		if err != nil {
			t.Fatalf("%v in\n%s", err, text)
		}
		got := file.Engine.Profile("like-" + name)
		// What is assumed is printed in comments, and the order of ignored paths means nothing.
		for _, setting := range want.Assumed {
			if !strings.Contains(text, "# Assumed: the setting "+setting) {
				t.Errorf("%s does not say that %s is assumed", name, setting)
			}
		}
		want.Name, want.Assumed = reconcile.Generic, nil
		got.Ignore, want.Ignore = slices.Sorted(slices.Values(got.Ignore)), slices.Sorted(slices.Values(want.Ignore))
		for field, value := range reflect.ValueOf(want).Fields() {
			read := reflect.ValueOf(got).FieldByIndex(field.Index)
			bothEmpty := value.Kind() == reflect.Slice && value.Len()+read.Len() == 0
			if !bothEmpty && !reflect.DeepEqual(read.Interface(), value.Interface()) {
				t.Errorf("%s: %s is read as\n%+v, want\n%+v", name, field.Name, read, value)
			}
		}
	}
}

func TestEveryProfileFormatFieldAndCauseIsListed(t *testing.T) {
	var causes []string
	for _, cause := range reconcile.Causes(func(reconcile.CauseFacts) bool { return true }) {
		causes = append(causes, string(cause))
	}
	for topic, names := range map[string][]string{
		"profiles": providers.Config().BuiltInNames(), "formats": providers.Feeds.Names(),
		"fields": ingest.Fields(), "causes": causes,
	} {
		text := "\n" + printed(t, topic, "")
		for _, name := range names {
			if strings.Count(text, "\n"+name+" ") != 1 {
				t.Errorf("%s does not list %s once", topic, name)
			}
		}
	}
}
