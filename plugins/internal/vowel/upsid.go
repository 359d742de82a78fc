package vowel

// UPSID returns the structures of the 451 languages of the UCLA Phonological Segment Inventory
// Database (Maddieson 1984; Maddieson and Precoda 1990), as Classify finds them. See CREDITS.
func UPSID() *Survey {
	return &Survey{Name: "UPSID", Corners: 423, Tallies: []Tally{
		{Class{2, 0, 2, 1}, 106}, {Class{2, 1, 2, 1}, 60}, {Class{3, 0, 3, 1}, 35}, {Class{1, 0, 1, 1}, 23}, {Class{2, 0, 1, 1}, 17},
		{Class{2, 2, 2, 1}, 17}, {Class{1, 1, 1, 1}, 16}, {Class{3, 1, 2, 1}, 13}, {Class{2, 0, 3, 1}, 12}, {Class{2, 1, 1, 1}, 11},
		{Class{3, 2, 3, 1}, 11}, {Class{3, 0, 2, 1}, 9}, {Class{3, 1, 3, 1}, 8}, {Class{4, 0, 3, 1}, 7}, {Class{4, 0, 4, 1}, 7},
		{Class{2, 0, 2, 2}, 6}, {Class{4, 0, 4, 2}, 5}, {Class{2, 1, 2, 2}, 4}, {Class{2, 1, 3, 1}, 4}, {Class{3, 2, 2, 1}, 4},
		{Class{3, 2, 2, 2}, 4}, {Class{4, 1, 3, 1}, 4}, {Class{4, 1, 4, 1}, 4}, {Class{3, 1, 3, 2}, 3}, {Class{4, 1, 2, 2}, 3},
		{Class{1, 0, 2, 1}, 2}, {Class{1, 1, 2, 1}, 2}, {Class{2, 2, 1, 1}, 2}, {Class{2, 2, 2, 2}, 2}, {Class{3, 0, 1, 1}, 2},
		{Class{3, 0, 4, 1}, 2}, {Class{3, 2, 3, 2}, 2}, {Class{3, 3, 3, 1}, 2}, {Class{4, 0, 3, 2}, 2}, {Class{4, 1, 2, 1}, 2},
		{Class{5, 1, 4, 1}, 2}, {Class{1, 3, 1, 1}, 1}, {Class{2, 0, 0, 2}, 1}, {Class{2, 0, 1, 2}, 1}, {Class{2, 0, 4, 1}, 1},
		{Class{2, 2, 0, 2}, 1}, {Class{2, 2, 3, 2}, 1}, {Class{2, 3, 2, 1}, 1}, {Class{2, 3, 2, 2}, 1}, {Class{2, 3, 2, 3}, 1},
		{Class{2, 4, 3, 2}, 1}, {Class{2, 5, 3, 2}, 1}, {Class{3, 0, 2, 2}, 1}, {Class{3, 0, 3, 2}, 1}, {Class{3, 1, 1, 1}, 1},
		{Class{3, 1, 2, 2}, 1}, {Class{3, 1, 4, 1}, 1}, {Class{3, 2, 3, 4}, 1}, {Class{3, 2, 4, 1}, 1}, {Class{3, 2, 4, 2}, 1},
		{Class{3, 3, 2, 2}, 1}, {Class{3, 3, 3, 2}, 1}, {Class{3, 3, 4, 1}, 1}, {Class{3, 4, 2, 1}, 1}, {Class{4, 2, 2, 1}, 1},
		{Class{4, 2, 3, 1}, 1}, {Class{4, 2, 3, 3}, 1}, {Class{4, 2, 4, 2}, 1}, {Class{4, 3, 3, 2}, 1}, {Class{4, 3, 4, 2}, 1},
		{Class{4, 4, 4, 1}, 1}, {Class{4, 4, 4, 3}, 1}, {Class{5, 0, 4, 1}, 1}, {Class{5, 1, 4, 3}, 1}, {Class{5, 2, 2, 1}, 1},
		{Class{6, 3, 4, 2}, 1}, {Class{6, 5, 4, 2}, 1},
	}}
}
