package vowels

import (
	"encoding/binary"
	"fmt"
	"math"

	"github.com/biotope/biotope/plugins/internal/speech"
	"github.com/biotope/biotope/plugins/internal/tract"
	"github.com/biotope/biotope/sdk"
	"github.com/biotope/biotope/sdk/agent"
)

const (
	audioRate   = 16000 // Hz
	frameRate   = 50    // samples of a vocalisation a second
	frame       = audioRate / frameRate
	formants    = len(tract.Formants{})
	pauseFrames = 12
)

// voice returns the formants of some vocalisations of a speaker, with rows of zeros for the pauses.
func (s *study) voice(sp *speaker) (track []float32) {
	const vocalisations, targets = 6, 3
	r := s.Tick().Key.Named("voice").Stream()
	for range vocalisations {
		var chosen []tract.Articulation
		for range targets {
			chosen = append(chosen, sp.motor[r.IntN(len(sp.motor))])
		}
		utterance, ok := s.optional(speech.ExportUtterance, agent.None, tract.Rows(chosen, sp.dimensions))
		if !ok || utterance.Width != formants {
			return nil
		}
		track = append(append(track, utterance.Data...), make([]float32, pauseFrames*formants)...)
	}
	return track
}

// record adds a snapshot's vocalisations as a WAV file.
func (s *study) record(name string, shot snapshot) {
	if len(shot.voice) > 0 {
		s.Files = append(s.Files, sdk.File{
			Name: name + ".wav", Title: fmt.Sprintf("Agent %d at step %d", shot.agents[0].id, shot.step),
			Data: encodeWAV(synthesize(sdk.Rows{Data: shot.voice, Width: formants})),
		})
	}
}

// synthesize passes a train of glottal pulses through a cascade of resonators (Klatt 1980):
//
//	y[n] = (1 − b − c)·x[n] + b·y[n−1] + c·y[n−2],  c = −e^(−2πB/rate),  b = 2·e^(−πB/rate)·cos(2πF/rate)
//
// The result has a peak of 0.8.
func synthesize(track sdk.Rows) []float64 {
	const pitch, fade, tilt = 120.0, 0.01, 0.85 // Hz; share of the way to full loudness a sample; the source's pole
	bandwidths := tract.Formants{70, 90, 130, 180}
	var (
		tuned                         tract.Formants
		memory                        [formants][2]float64
		phase, loudness, source, peak float64
	)
	wave := make([]float64, track.Len()*frame)
	for n := range wave {
		target, voiced := track.Row(n/frame), 0.0
		if target[0] > 0 {
			voiced = 1
		}
		loudness += fade * (voiced - loudness)
		source = tilt*source - loudness*pitch/audioRate // the pulses' mean, so that silence is at 0
		if phase += pitch / audioRate; phase >= 1 {
			phase, source = phase-1, source+loudness
		}
		x := source
		for k := range tuned {
			if voiced == 1 && loudness < 2*fade {
				tuned[k] = float64(target[k])
			}
			tuned[k] += voiced * 2 / frame * (float64(target[k]) - tuned[k])
			radius := math.Exp(-math.Pi * bandwidths[k] / audioRate)
			b, c := 2*radius*math.Cos(2*math.Pi*tuned[k]/audioRate), -radius*radius
			x = (1-b-c)*x + b*memory[k][0] + c*memory[k][1]
			memory[k] = [2]float64{x, memory[k][0]}
		}
		wave[n], peak = x, max(peak, math.Abs(x))
	}
	for n := 0; peak > 0 && n < len(wave); n++ {
		wave[n] *= 0.8 / peak
	}
	return wave
}

// encodeWAV returns a file of one channel of 16-bit samples.
func encodeWAV(wave []float64) []byte {
	le := binary.LittleEndian
	file := le.AppendUint32([]byte("RIFF"), uint32(36+2*len(wave)))
	file = append(file, "WAVEfmt "...)
	// The chunk's length; PCM and one channel; samples and bytes a second; bytes and bits a sample.
	for _, word := range []uint32{16, 1 | 1<<16, audioRate, 2 * audioRate, 2 | 16<<16} {
		file = le.AppendUint32(file, word)
	}
	file = le.AppendUint32(append(file, "data"...), uint32(2*len(wave)))
	for _, x := range wave {
		file = le.AppendUint16(file, uint16(int16(math.Round(x*math.MaxInt16))))
	}
	return file
}
