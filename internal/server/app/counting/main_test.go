package counting_test

import (
	"testing"

	"github.com/samekey/samekey/internal/testing/pgtest"
)

func TestMain(m *testing.M) { pgtest.Main(m) }
