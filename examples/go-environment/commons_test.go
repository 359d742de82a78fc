package main

import (
	"testing"

	"github.com/biotope/biotope/sdk/plugintest"
)

func TestPlugin(t *testing.T) { plugintest.Run(t, Plugin, plugintest.Case{}) }
