"""Frames and their measures as the papers put them, one concept and one pair at a time."""

from collections import deque


def distances(parents, start):
    """The fewest edges from a concept to each of its ancestors."""
    found, waiting = {start: 0}, deque([start])
    while waiting:
        node = waiting.popleft()
        for parent in parents(node):
            if parent not in found:
                found[parent] = found[node] + 1
                waiting.append(parent)
    return found


def inherited(rows, concept):
    """The (property, facet, value) that hold for a concept of a frame table, from its (concept, property, facet, value)."""
    above = distances(
        lambda node: [value for owner, name, _, value in rows if (owner, name) == (node, "is_a")], concept
    )
    offered = [
        (above[owner], name, facet, value)
        for owner, name, facet, value in rows
        if owner in above and name != "is_a" and (facet != "inv" or owner == concept)
    ]
    nearest = [row for row in offered if row[0] == min(other[0] for other in offered if other[1:3] == row[1:3])]

    def overruled(distance, name, facet, value):
        rivals = [row for row in nearest if (row[1], row[3]) == (name, value) and (row[2] == "not") != (facet == "not")]
        return any(row[0] < distance or (row[0] == distance and facet != "not") for row in rivals)

    return {row[1:] for row in nearest if row[3] != "*NOTHING*" and not overruled(*row)}
