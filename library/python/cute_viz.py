# cute-viz draws layouts as SVG. Here each of its functions opens the picture.
from cutlass.utils import print_latex_tv as _draw_tv


def display_layout(layout, *args, **style):
    _draw(layout)


def display_tv_layout(layout_tv, tile_mn, *args, **style):
    _draw_tv(layout_tv, tile_mn)


render_layout_svg = display_swizzle_layout = render_swizzle_layout_svg = display_layout
display_tiled_copy = render_tiled_copy_svg = display_tiled_mma = render_tiled_mma_svg = display_layout
render_tv_layout_svg = display_tv_layout
