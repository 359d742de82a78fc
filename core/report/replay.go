package report

import (
	"compress/gzip"
	"encoding/base64"
	"errors"
	"html/template"
	"io"
	"io/fs"
	"os"
	"strings"
)

// packFrames returns a file of scenes with its numbers shortened, in gzip and base64, or nothing if
// there are no scenes.
func packFrames(path string) (template.HTML, error) {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	} else if err != nil {
		return "", err
	}
	defer file.Close()
	if info, err := file.Stat(); err != nil || info.Size() == 0 {
		return "", err
	}
	var packed strings.Builder
	text := base64.NewEncoder(base64.StdEncoding, &packed)
	zip, _ := gzip.NewWriterLevel(text, gzip.BestSpeed) // the level is sound
	_, err = io.Copy(&shortener{out: zip}, file)
	err = errors.Join(err, zip.Close(), text.Close())
	return template.HTML(packed.String()), err //nolint:gosec // base64 holds no markup
}

// A shortener copies JSON, but for the decimals of a number beyond what a screen can show. They are
// most of the bytes of a scene, and do not compress.
type shortener struct {
	out                       io.Writer
	kept                      []byte
	inText, escaped, decimals bool
	digits                    int // significant ones, so far in this number
}

const shownDigits = 5

func (s *shortener) Write(json []byte) (int, error) {
	s.kept = s.kept[:0]
	for _, b := range json {
		if s.keeps(b) {
			s.kept = append(s.kept, b)
		}
	}
	_, err := s.out.Write(s.kept)
	return len(json), err
}

func (s *shortener) keeps(b byte) bool {
	switch {
	case s.inText:
		s.inText, s.escaped = s.escaped || b != '"', !s.escaped && b == '\\'
	case b >= '0' && b <= '9':
		if b != '0' || s.digits > 0 {
			s.digits++
		}
		return !s.decimals || s.digits <= shownDigits
	case b == '.':
		s.decimals, s.digits = true, min(s.digits, shownDigits-1)
	default:
		s.inText, s.decimals, s.digits = b == '"', false, 0
	}
	return true
}
