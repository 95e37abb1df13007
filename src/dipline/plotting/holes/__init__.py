"""Figures of several holes, for screen and paper. They take `InterpretedWell`s, and load no image.

Each function gives a `StructureFigure`, which has its own title, legend, cautions and notes. It takes every size from
the painter's font, and suits a rectangle of any shape:

    selection = PooledSelection(PooledPlanes.of(wells, shared.north))   # dipline.structure.pooled.selection, .planes
    pooled_net_figure(selection, sets).draw(painter, rect, PAPER)       # .stereonet: net, roses and the table of sets
    plan_figure(CollarPlan.of(wells)).draw(painter, rect, PAPER)        # .plan, and dipline.structure.pooled.plan

`NetOptions` chooses the colouring and the layers of the net. `CollarPlan.holes` is empty if no hole has a collar.
For a table of your own, `sets_across_holes` and `sets_by_hole` in `dipline.structure.pooled.sets` give the figures, and
`set_cells` and `SET_COLUMNS` in `.set_table` their text.
"""
