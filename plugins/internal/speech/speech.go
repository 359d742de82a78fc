// Package speech is the contract between the vocal plugins: the names of their stages, ports and
// exports, and the layout of a vocalisation. The plugins' READMEs state it in words.
package speech

// The stages of a step, in order.
const (
	StageWake   = "wake"
	StageBabble = "babble"
	StageSpeak  = "speak"
	StageHear   = "hear"
)

// The ports.
const (
	PortSounds        = "sounds"        // [sounds, 2]
	PortTargets       = "targets"       // [vocalisations, targets, dimensions]
	PortVocalisations = "vocalisations" // [vocalisations, samples, Articulation + dimensions]
)

// EncodingVowels marks a port of sounds that are scaled F1 and F2′.
const EncodingVowels = "vowels"

// FirstSounds is how many sounds a newborn is given, and so the most neurons that a map can have.
const FirstSounds = 5000

// The columns of a sample in a vocalisation.
const (
	Source       = 0 // Silence, Other or Own
	Sound        = 1 // two columns
	Articulation = 3 // the rest; zeros unless the source is Own
)

// The sources of a sample. Silence fills the rows after a vocalisation's end.
const (
	Silence = 0
	Other   = 1
	Own     = 2
)

// The exports of environments.
const (
	ExportSpace      = "space"      // one number: 1 if sounds are vowels, else 0
	ExportSound      = "sound"      // articulations → sounds
	ExportUtterance  = "utterance"  // targets → four formants in Hz for each sample
	ExportIsland     = "island"     // one number: an agent's island, from 0
	ExportRepertoire = "repertoire" // an agent's vowels as sounds, where agents have no maps
)

// The exports of brains.
const (
	ExportPerceptual      = "perceptual"       // a sound a neuron
	ExportMotor           = "motor"            // an articulation a neuron
	ExportWidths          = "widths"           // one row: the perceptual and the motor tuning width
	ExportRelaxPerceptual = "relax-perceptual" // sounds → where activity settles
	ExportRelaxMotor      = "relax-motor"      // articulations → where activity settles
)
