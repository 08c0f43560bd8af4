package reconcile

import "testing"

func TestAUsernameIsNoPartOfARoute(t *testing.T) {
	for operation, want := range map[string]string{
		"POST /users/ann/messages":                "POST /users/{id}/messages",
		"POST https://a.test/Members/ann.lee/pay": "POST https://a.test/Members/{id}/pay",
		"PUT /v1/contacts/ann.json":               "PUT /v1/contacts/{id}.json",
		"POST /users/users/messages":              "POST /users/{id}/messages",
		"POST /users/me/messages":                 "POST /users/me/messages",
		"POST /users/login":                       "POST /users/login",
		"POST /users/login/":                      "POST /users/login/",
		"POST /users/{name}/messages":             "POST /users/{name}/messages",
		"POST /accounts/v2/transfers":             "POST /accounts/v2/transfers",
	} {
		if got := (Profile{}).Route(operation); got != want {
			t.Errorf("%s: got %s, want %s", operation, got, want)
		}
	}
}
