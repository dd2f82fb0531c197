#include "viz/sdl/glyphs.h"

#include <SDL_ttf.h>
#include <fontconfig/fontconfig.h>
#include <math.h>

/* SDL2_ttf takes whole sizes, so each font is opened at this one, and its resolution gives the true size. */
enum { NOMINAL_SIZE = 1, POINTS_PER_INCH = 72, ASCII_END = 128 };

struct glyphs {
    float scale;
    TTF_Font *fonts[FONT_COUNT];
    GHashTable *made[FONT_COUNT];
    const struct glyph *ascii[FONT_COUNT][ASCII_END]; /* A short cut into `made`. */
};

static TTF_Font *open_font(FcConfig *config, const struct font_style *style, float scale)
{
    FcPattern *wanted = FcNameParse((const FcChar8 *)style->pattern);
    FcConfigSubstitute(config, wanted, FcMatchPattern);
    FcDefaultSubstitute(wanted);
    FcResult result;
    FcPattern *found = FcFontMatch(config, wanted, &result);
    FcChar8 *path;
    TTF_Font *font = NULL;
    unsigned resolution = lroundf(style->size * scale * POINTS_PER_INCH / NOMINAL_SIZE);
    if (found && FcPatternGetString(found, FC_FILE, 0, &path) == FcResultMatch)
        font = TTF_OpenFontDPI((const char *)path, NOMINAL_SIZE, resolution * GLYPH_OVERSAMPLING, resolution);
    if (font)
        TTF_SetFontHinting(font, TTF_HINTING_LIGHT);
    g_clear_pointer(&found, FcPatternDestroy);
    FcPatternDestroy(wanted);
    return font;
}

static void glyph_free(void *glyph)
{
    g_free(((struct glyph *)glyph)->mask);
    g_free(glyph);
}

struct glyphs *glyphs_new(float scale, GError **error)
{
    struct glyphs *glyphs = g_new0(struct glyphs, 1);
    glyphs->scale = scale;
    bool has_fonts = TTF_Init() == 0;
    FcConfig *config = FcInitLoadConfigAndFonts();
    for (unsigned font = 0; font < FONT_COUNT; font++) {
        glyphs->made[font] = g_hash_table_new_full(NULL, NULL, NULL, glyph_free);
        has_fonts = has_fonts && (glyphs->fonts[font] = open_font(config, &font_styles[font], scale));
    }
    FcConfigDestroy(config);
    FcFini();
    if (has_fonts)
        return glyphs;
    g_set_error_literal(error, G_FILE_ERROR, G_FILE_ERROR_NOENT,
                        "no font was found; install DejaVu (fonts-dejavu-core)");
    glyphs_free(glyphs);
    return NULL;
}

void glyphs_free(struct glyphs *glyphs)
{
    for (unsigned font = 0; font < FONT_COUNT; font++) {
        g_clear_pointer(&glyphs->fonts[font], TTF_CloseFont);
        g_hash_table_unref(glyphs->made[font]);
    }
    TTF_Quit();
    g_free(glyphs);
}

/* The rendering is shaded from black to white, so that each of its bytes is a cover. */
static void fill_mask(struct glyph *glyph, const SDL_Surface *rendering)
{
    glyph->width = rendering->w + GLYPH_OVERSAMPLING - 1;
    glyph->height = rendering->h;
    glyph->mask = g_malloc((size_t)glyph->width * glyph->height);
    for (int y = 0; y < glyph->height; y++) {
        const uint8_t *row = (const uint8_t *)rendering->pixels + y * rendering->pitch;
        for (int x = 0; x < glyph->width; x++) {
            unsigned sum = 0;
            for (int from = MAX(x - GLYPH_OVERSAMPLING + 1, 0); from <= MIN(x, rendering->w - 1); from++)
                sum += row[from];
            glyph->mask[y * glyph->width + x] = sum / GLYPH_OVERSAMPLING;
        }
    }
}

static struct glyph *make_glyph(TTF_Font *font, gunichar character, float scale)
{
    struct glyph *glyph = g_new0(struct glyph, 1);
    int left = 0, top = 0, advance = 0;
    TTF_GlyphMetrics32(font, character, &left, NULL, NULL, &top, &advance);
    glyph->advance = (float)advance / GLYPH_OVERSAMPLING / scale;
    glyph->left = MIN(left, 0) - (GLYPH_OVERSAMPLING - 1);
    glyph->top = -MAX(TTF_FontAscent(font), top);
    SDL_Surface *rendering =
        TTF_RenderGlyph32_Shaded(font, character, (SDL_Color){255, 255, 255, 255}, (SDL_Color){0, 0, 0, 255});
    if (rendering)
        fill_mask(glyph, rendering);
    SDL_FreeSurface(rendering);
    return glyph;
}

const struct glyph *glyphs_find(struct glyphs *glyphs, enum font font, gunichar character)
{
    if (character < ASCII_END && glyphs->ascii[font][character])
        return glyphs->ascii[font][character];
    struct glyph *glyph = g_hash_table_lookup(glyphs->made[font], GUINT_TO_POINTER(character));
    if (!glyph) {
        glyph = make_glyph(glyphs->fonts[font], character == '\t' ? ' ' : character, glyphs->scale);
        g_hash_table_insert(glyphs->made[font], GUINT_TO_POINTER(character), glyph);
    }
    if (character < ASCII_END)
        glyphs->ascii[font][character] = glyph;
    return glyph;
}

static float advance_of(void *glyphs, enum font font, gunichar character)
{
    return glyphs_find(glyphs, font, character)->advance;
}

struct metrics glyphs_metrics(struct glyphs *glyphs)
{
    return (struct metrics){advance_of, glyphs};
}
