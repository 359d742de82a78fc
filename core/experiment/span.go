package experiment

import (
	"math/big"
	"strconv"

	"github.com/biotope/biotope/sdk/param"
)

type spanKeys struct {
	From float64 `required:"true" help:"The first value."`
	To   float64 `required:"true" help:"The last value, if the steps reach it exactly."`
	Step float64 `required:"true" help:"The difference between one value and the next."`
}

var spanSchema = param.SchemaOf[spanKeys]()

// span lists the values of a range. The arithmetic is on the decimals as written, so that 0.1 to 0.3
// by 0.1 is exactly the list [0.1, 0.2, 0.3].
func (r *reader) span(v param.Value, at string) []param.Value {
	faults := len(r.Problems)
	resolved := r.Table(spanSchema, v, at)
	if len(r.Problems) > faults {
		return nil
	}
	keys := param.Decode[spanKeys](resolved)
	from, to, step := decimal(keys.From), decimal(keys.To), decimal(keys.Step)
	if step.Sign() == 0 {
		r.Complain(v, at, "the step is 0, so the range never ends; give another")
		return nil
	}
	steps := to.Quo(to.Sub(to, from), step)
	if steps.Sign() < 0 {
		r.Complain(v, at, "steps of %g lead away from %g; swap from and to, or change the step's sign", keys.Step, keys.To)
		return nil
	}
	count := MaxConditions + 1
	if whole := new(big.Int).Quo(steps.Num(), steps.Denom()); whole.Cmp(big.NewInt(MaxConditions)) < 0 {
		count = int(whole.Int64()) + 1
	}
	if !r.room(count, 1, v, at) {
		return nil
	}
	values := make([]param.Value, count)
	for i := range values {
		x, _ := from.Float64()
		values[i] = canonical(param.FloatValue(x))
		values[i].Where = v.Where
		from.Add(from, step)
	}
	return values
}

// decimal returns the shortest decimal that reads as x, which is finite.
func decimal(x float64) *big.Rat {
	exact, _ := new(big.Rat).SetString(strconv.FormatFloat(x, 'e', -1, 64))
	return exact
}
