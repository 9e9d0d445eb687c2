.pragma library

// The same numbers as spread() in scenes.py.
const strides = [2, 3, 5, 7, 11, 13].map(Math.sqrt)

function between(low, high, index, axis) {
    return low + (high - low) * ((index + 1) * strides[axis] % 1)
}
