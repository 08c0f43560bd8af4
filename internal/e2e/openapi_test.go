package e2e

import "net/http"

func holdAgainstDescription(*http.Request, answer) {}
