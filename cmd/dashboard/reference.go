package main

import (
	"fmt"

	"github.com/samekey/samekey/internal/tools/reference"
)

type referenceCommand struct {
	Topic string `arg:"" optional:"" help:"What to print. Without it, the topics are listed."`
	Name  string `arg:"" optional:"" help:"One profile or format, to print in full."`
}

func (c *referenceCommand) Run() error {
	text, err := reference.Text(c.Topic, c.Name)
	if err == nil {
		_, err = fmt.Print(text)
	}
	return err
}
