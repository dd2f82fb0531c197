# Layout and the text timeline, which need no SDL.
viz_library = static_library('wavesim-viz',
  files(
    'axis.c', 'describe.c', 'folding.c', 'frame.c', 'input.c', 'label.c', 'navigate.c', 'pane.c', 'scene.c', 'summary.c',
    'terminal.c', 'theme.c', 'view.c', 'words.c',
    'paint/bars.c', 'paint/card.c', 'paint/counter.c', 'paint/header.c', 'paint/legend.c', 'paint/links.c', 'paint/notes.c',
    'paint/operations.c', 'paint/overlay.c', 'paint/paint.c', 'paint/rows.c', 'paint/ruler.c', 'paint/slices.c',
    'paint/source.c', 'paint/violations.c',
  ),
  dependencies: core,
)
viz = declare_dependency(link_with: viz_library, dependencies: core)

sdl_dependencies = []
has_viewer = true
foreach name, version : {'sdl2': '>= 2.0.18', 'SDL2_ttf': '>= 2.0.18', 'libpng': '>= 1.6', 'fontconfig': '>= 2.13'}
  sdl_dependencies += dependency(name, version: version, required: get_option('viewer'), include_type: 'system')
  has_viewer = has_viewer and sdl_dependencies[-1].found()
endforeach

if has_viewer
  canvas_library = static_library('wavesim-canvas', 'sdl/canvas.c', 'sdl/glyphs.c', 'sdl/picture.c', 'sdl/window.c',
    dependencies: [viz, sdl_dependencies],
  )
  canvas = declare_dependency(link_with: canvas_library, dependencies: [viz, sdl_dependencies])
endif
