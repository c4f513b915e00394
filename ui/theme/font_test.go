package theme

import (
	"testing"

	"fyne.io/fyne/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/image/font/sfnt"
)

func TestAFaceIsNamedOnlyForTextThatItCanDraw(t *testing.T) {
	for _, style := range []fyne.TextStyle{{Bold: true}, {Monospace: true}} {
		assert.Nil(t, Face("Thanks 🎉", style))
		font, err := sfnt.Parse(Face("Café · “1”", style).Content())
		require.NoError(t, err)
		for r := ' '; r < 0x3000; r++ {
			if control := 0x7f <= r && r < 0xa0; !control && Face(string(r), style) != nil {
				glyph, err := font.GlyphIndex(nil, r)
				require.NoError(t, err)
				assert.NotZero(t, glyph, "%U", r)
			}
		}
	}
}
