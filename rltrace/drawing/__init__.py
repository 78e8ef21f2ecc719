"""Pictures as shapes, which SVG and TikZ both draw."""
