#include "viz/sdl/canvas.h"

#include "base/output_file.h"

#include <math.h>
#include <png.h>

/* How far below the middle of a line of text its baseline is, in font sizes. */
static const float BASELINE = 0.35F;

struct pixel_box {
    int left, top, right, bottom;
};

static int snap(float points, float scale, int limit)
{
    int pixels = (int)(points * scale + 0.5F);
    return CLAMP(pixels, 0, limit);
}

static struct pixel_box pixels_of(const struct canvas *canvas, struct box box)
{
    return (struct pixel_box){snap(box.x, canvas->scale, canvas->width),
                              snap(box.y, canvas->scale, canvas->height),
                              snap(box_right(box), canvas->scale, canvas->width),
                              snap(box_bottom(box), canvas->scale, canvas->height)};
}

static uint32_t *row_of(const struct canvas *canvas, int y)
{
    return canvas->pixels + (size_t)y * canvas->stride;
}

/* `cover` runs from 0 to 256. Red and blue are mixed in one multiplication. */
static inline uint32_t mix(uint32_t under, uint32_t over, uint32_t cover)
{
    uint32_t red_blue = (under & 0xff00ff) * (256 - cover) + (over & 0xff00ff) * cover;
    uint32_t green = (under & 0xff00) * (256 - cover) + (over & 0xff00) * cover;
    return ((red_blue & 0xff00ff00) | (green & 0xff0000)) >> 8;
}

/* Smooths the edge of a figure: `depth` is how far inside it the pixel's centre is. */
static void shade(uint32_t *pixel, uint32_t colour, float depth)
{
    if (depth > -0.5F)
        *pixel = mix(*pixel, colour, (uint32_t)(256 * MIN(depth + 0.5F, 1)));
}

static void fill(const struct canvas *canvas, struct pixel_box box, uint32_t colour)
{
    uint32_t cover = 256 - (colour >> 24);
    for (int y = box.top; y < box.bottom; y++) {
        uint32_t *row = row_of(canvas, y);
        if (cover == 256)
            for (int x = box.left; x < box.right; x++)
                row[x] = colour;
        else
            for (int x = box.left; x < box.right; x++)
                row[x] = mix(row[x], colour, cover);
    }
}

static void draw_box(const struct canvas *canvas, const struct scene_shape *shape)
{
    struct pixel_box box = pixels_of(canvas, shape->box);
    int radius =
        MIN((int)(shape->radius * canvas->scale), MIN(box.right - box.left, box.bottom - box.top) / 2);
    fill(canvas, (struct pixel_box){box.left, box.top + radius, box.right, box.bottom - radius},
         shape->colour);
    for (int y = 0; y < radius; y++) {
        uint32_t *upper = row_of(canvas, box.top + y), *lower = row_of(canvas, box.bottom - 1 - y);
        for (int x = box.left; x < box.right; x++) {
            int inset = MIN(x - box.left, box.right - 1 - x);
            float depth = inset >= radius ? 1
                                          : (float)radius - hypotf((float)(radius - inset) - 0.5F,
                                                                   (float)(radius - y) - 0.5F);
            shade(&upper[x], shape->colour, depth);
            shade(&lower[x], shape->colour, depth);
        }
    }
}

static float depth_in_line(const struct scene_shape *line, struct point at)
{
    struct point from = line->points[0], along = {line->points[1].x - from.x, line->points[1].y - from.y};
    float t = ((at.x - from.x) * along.x + (at.y - from.y) * along.y) /
              (along.x * along.x + along.y * along.y + FLT_EPSILON);
    t = CLAMP(t, 0, 1);
    float x = at.x - from.x - t * along.x, y = at.y - from.y - t * along.y;
    return line->thickness / 2 - sqrtf(x * x + y * y);
}

static float cross(struct point origin, struct point a, struct point b)
{
    return (a.x - origin.x) * (b.y - origin.y) - (a.y - origin.y) * (b.x - origin.x);
}

static float depth_in_triangle(const struct scene_shape *triangle, struct point at)
{
    const struct point *corners = triangle->points;
    float winding = copysignf(1, cross(corners[0], corners[1], corners[2])), depth = G_MAXFLOAT;
    for (int i = 0; i < 3; i++) {
        struct point from = corners[i], to = corners[(i + 1) % 3];
        float x = to.x - from.x, y = to.y - from.y,
              distance = winding * cross(from, to, at) / sqrtf(x * x + y * y);
        depth = MIN(depth, distance);
    }
    return depth;
}

static void draw_figure(const struct canvas *canvas, const struct scene_shape *shape)
{
    struct pixel_box box = pixels_of(canvas, shape->box);
    for (int y = box.top; y < box.bottom; y++)
        for (int x = box.left; x < box.right; x++) {
            struct point at = {((float)x + 0.5F) / canvas->scale, ((float)y + 0.5F) / canvas->scale};
            float depth = shape->kind == SHAPE_LINE ? depth_in_line(shape, at) : depth_in_triangle(shape, at);
            shade(&row_of(canvas, y)[x], shape->colour, depth * canvas->scale);
        }
}

/* `pen` is in subpixels. */
static void draw_glyph(const struct canvas *canvas, const struct glyph *glyph, int pen, int baseline,
                       uint32_t colour)
{
    int left = pen + glyph->left, top = baseline + glyph->top;
    int first = MAX(left + GLYPH_OVERSAMPLING - 1, 0) / GLYPH_OVERSAMPLING;
    int end = MIN((left + glyph->width + GLYPH_OVERSAMPLING - 1) / GLYPH_OVERSAMPLING, canvas->width);
    for (int y = MAX(top, 0); y < MIN(top + glyph->height, canvas->height); y++) {
        const uint8_t *covers = glyph->mask + (y - top) * glyph->width;
        uint32_t *row = row_of(canvas, y);
        for (int x = first; x < end; x++) {
            uint32_t cover = covers[x * GLYPH_OVERSAMPLING - left];
            if (cover)
                row[x] = mix(row[x], colour, cover + 1);
        }
    }
}

static void draw_text(const struct canvas *canvas, const struct scene_shape *shape)
{
    int baseline =
        (int)lroundf((box_middle(shape->box) + BASELINE * font_styles[shape->font].size) * canvas->scale);
    float x = shape->box.x;
    for (const char *text = shape->text; *text; text = g_utf8_next_char(text)) {
        const struct glyph *glyph = glyphs_find(canvas->glyphs, shape->font, g_utf8_get_char(text));
        draw_glyph(canvas, glyph, (int)(x * canvas->scale * GLYPH_OVERSAMPLING + 0.5F), baseline,
                   shape->colour);
        x += glyph->advance;
    }
}

void canvas_draw(const struct canvas *canvas, const struct scene *scene)
{
    for (unsigned layer = 0; layer < LAYER_COUNT; layer++)
        for (size_t i = 0; i < scene->layers[layer].count; i++) {
            const struct scene_shape *shape = &scene->layers[layer].at[i];
            if (shape->kind == SHAPE_BOX)
                draw_box(canvas, shape);
            else if (shape->kind == SHAPE_TEXT)
                draw_text(canvas, shape);
            else
                draw_figure(canvas, shape);
        }
}

bool canvas_present(struct canvas canvas, const struct scene *scene, SDL_Renderer *renderer,
                    SDL_Texture *texture)
{
    int pitch;
    if (SDL_LockTexture(texture, NULL, (void **)&canvas.pixels, &pitch) != 0)
        return false;
    canvas.stride = pitch / sizeof *canvas.pixels;
    canvas_draw(&canvas, scene);
    SDL_UnlockTexture(texture);
    SDL_RenderCopy(renderer, texture, NULL, NULL);
    SDL_RenderPresent(renderer);
    return true;
}

bool canvas_save_png(const struct canvas *canvas, const char *path, GError **error)
{
    g_autofree uint8_t *bytes = g_malloc_n((size_t)canvas->width * canvas->height, 3);
    SDL_ConvertPixels(canvas->width, canvas->height, SDL_PIXELFORMAT_RGB888, canvas->pixels,
                      (int)(canvas->stride * sizeof *canvas->pixels), SDL_PIXELFORMAT_RGB24, bytes,
                      3 * canvas->width);
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = canvas->width,
                       .height = canvas->height,
                       .format = PNG_FORMAT_RGB,
                       .flags = PNG_IMAGE_FLAG_FAST};
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
    g_autofree void *encoded = g_malloc(size);
    if (png_image_write_to_memory(&image, encoded, &size, false, bytes, 0, NULL))
        return output_file_write(path, encoded, size, error);
    g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_FAILED, "cannot write %s: %s", path, image.message);
    return false;
}
