package main

import (
	"testing"

	"github.com/biotope/biotope/core/host"
	"github.com/biotope/biotope/core/host/hosttest"
	"github.com/biotope/biotope/plugins"
)

func TestMain(m *testing.M) {
	if hosttest.Serving() {
		main()
	}
	m.Run()
}

func TestEveryPluginIsServedAsExternal(t *testing.T) {
	catalog := host.NewCatalog(plugins.All(), host.Options{Folders: []string{hosttest.Self(t, "builtin")}})
	defer catalog.Close()
	for _, linked := range plugins.All() {
		p, err := catalog.Find("external/" + linked.Name)
		if err != nil || p.Role != linked.Role || len(p.Params) != len(linked.Params) || p.Hash == "" {
			t.Errorf("%s is served as %+v: %v", linked.Name, p.Info, err)
		}
	}
}
