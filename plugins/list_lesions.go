package plugins

import (
	"github.com/biotope/biotope/plugins/analysis/activity"
	"github.com/biotope/biotope/plugins/analysis/lineage"
	"github.com/biotope/biotope/plugins/analysis/pil"
	"github.com/biotope/biotope/plugins/analysis/shapley"
	"github.com/biotope/biotope/sdk"
)

func lesions() []sdk.Plugin {
	return []sdk.Plugin{pil.Plugin, shapley.Plugin, activity.Plugin, lineage.Plugin}
}
