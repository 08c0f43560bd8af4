package page

import (
	"testing"

	"github.com/samekey/samekey/internal/domain/cases"
	"github.com/samekey/samekey/reconcile"
)

func TestTheLaterSendOfADuplicateIsNotCountedAsAllOfThem(t *testing.T) {
	detail := &cases.Detail{}
	detail.Kind, detail.Attempts = reconcile.KindDuplicate, 2
	if got := (Visit{Detail: detail}).Comparison().Incoming.Status.Text; got != "Sent later" {
		t.Errorf("got %q", got)
	}
}
