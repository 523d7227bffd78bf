"""How a training scene is labelled.

A scene is a square picture and a table with a row for each thing in it. The picture's fourth channel is 255
on the bodies of top faces, 0 on a die that another lies on, and halfway elsewhere.
"""

SIDE = 192
ROWS = 20
X, Y, SIZE, KIND, LEAN_X, LEAN_Y, RENDERED, STACKED = range(8)
# For every kind of die: 1 more than its place in EVERY_KIND, its mark's place in MARKS, and its top face's
# `Pose`, whose side is 0 if that isn't known. X and Y are the middle of a die that isn't a cube.
SIDES, MARK, POSE = 8, 9, slice(10, 16)
EMBLEM = 16  # whether a d6 shows one
COLUMNS = 17

# KIND is a face from 1 to 6, or one of these. Unused rows have a SIZE of 0.
NOT_A_DIE = 0
NO_PLAIN_FACE = 7
UNJUDGED = -1  # a die for the finder, but too borderline to teach the face reader

SMALLEST, LARGEST = 11, 66  # the die sizes that the finder learns, in pixels
FALSE_FINDS = 3  # further rows, for what the finder took for dice
