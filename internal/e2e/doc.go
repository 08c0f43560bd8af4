// Package e2e holds the tests that use the built program as its users do: by its commands, its
// webhook, its API and a browser.
package e2e
