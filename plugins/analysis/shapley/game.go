package shapley

import (
	"slices"

	"github.com/biotope/biotope/plugins/analysis/internal/stats"
	"github.com/biotope/biotope/sdk/rng"
)

// A game gives the worth of each of some coalitions; coalition[i] says whether player i is in it.
// Its luck must come from the key alone, so that it is the same for all coalitions of a round.
type game func(coalitions [][]bool, key rng.Key) ([]float64, error)

// A solution is the estimates of a game, with errors from the spread between rounds.
type solution struct {
	all, none     stats.Estimate
	contributions []stats.Estimate
	interactions  [][]stats.Test // [i][j], for j < i
}

// samples are what each round gave.
type samples struct {
	all, none     []float64
	contributions [][]float64
	interactions  [][][]float64
}

// solve estimates the contribution of each player i, and the interaction of each pair:
//
//	γᵢ  = E[ v(S+i) − v(S) ]                       S precedes i in a random order
//	Iᵢⱼ = E[ v(S+i+j) − v(S+i) − v(S+j) + v(S) ]   S precedes the neighbours i and j
func solve(players, rounds int, play game, key rng.Key) (solution, error) {
	// Balanced orders need an even number, and a dummy changes no other player's figures.
	n := players + players%2
	s := samples{contributions: make([][]float64, n), interactions: make([][][]float64, n)}
	for i := range n {
		s.contributions[i] = make([]float64, rounds)
		for range i {
			s.interactions[i] = append(s.interactions[i], make([]float64, rounds))
		}
	}
	for round := range rounds {
		key := key.With(uint64(round))
		var all, none float64
		for number, order := range balancedOrders(n, key.Stream()) {
			worth, err := play(coalitionsOf(order, players), key.With(uint64(number)))
			if err != nil {
				return solution{}, err
			}
			s.add(round, order, worth)
			all, none = all+worth[n], none+worth[0]
		}
		s.all, s.none = append(s.all, all/float64(n)), append(s.none, none/float64(n))
	}
	return s.estimates(players), nil
}

// balancedOrders returns a Williams square with its players shuffled: n orders, n even, in which
// everyone takes each place once and directly follows everyone else once. Each order alone is
// uniformly random, and its reverse is among the others.
func balancedOrders(n int, random rng.Stream) [][]int {
	players := make([]int, n)
	for i := range players {
		players[i] = i
	}
	rng.Shuffle(&random, players)
	orders := make([][]int, n)
	for row := range orders {
		for place := range n {
			zigzag := (place + 1) / 2 // 0, 1, −1, 2, −2, …
			if place%2 == 0 {
				zigzag = n - zigzag
			}
			orders[row] = append(orders[row], players[(row+zigzag)%n])
		}
	}
	return orders
}

// coalitionsOf returns the n+1 beginnings of an order, and then the n−1 that come of swapping two
// neighbours: the first k players with player k+1, who has jumped the queue.
func coalitionsOf(order []int, players int) [][]bool {
	n := len(order)
	coalitions, members := make([][]bool, 2*n), make([]bool, n)
	for k := range n + 1 {
		coalitions[k] = slices.Clone(members)[:players]
		if k+1 < n {
			jumped := slices.Clone(members)
			jumped[order[k+1]] = true
			coalitions[n+1+k] = jumped[:players]
		}
		if k < n {
			members[order[k]] = true
		}
	}
	return coalitions
}

func (s *samples) add(round int, order []int, worth []float64) {
	n := len(order)
	for k, i := range order {
		s.contributions[i][round] += worth[k+1] - worth[k]
		if k+1 < n {
			j := order[k+1]
			s.interactions[max(i, j)][min(i, j)][round] += ((worth[k+2] - worth[k+1]) - (worth[n+1+k] - worth[k])) / 2
		}
	}
}

func (s *samples) estimates(players int) solution {
	found := solution{all: stats.Mean(s.all), none: stats.Mean(s.none), interactions: make([][]stats.Test, players)}
	for i, sums := range s.contributions[:players] {
		for round := range sums {
			sums[round] /= float64(len(s.contributions))
		}
		found.contributions = append(found.contributions, stats.Mean(sums))
		for _, pair := range s.interactions[i] {
			found.interactions[i] = append(found.interactions[i], stats.OneSample(pair))
		}
	}
	return found
}
