package report

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/mattn/go-runewidth"

	"chatlake/cmd/chatlake/internal/lineage"
)

// Sizes of the lineage drawing, in pixels.
const (
	nodeWidth  = 176
	nodeHeight = 32
	rowStep    = nodeHeight + 12
	columnStep = nodeWidth + 50
	arcMargin  = 80
	nodeLabel  = 24 // characters
)

// drawing is a graph with every part in its place.
type drawing struct {
	Width, Height int
	Nodes         []node
	Paths         []string
}

type node struct {
	lineage.Dataset
	X, Y  int
	depth int
}

func (n node) Label() string { return runewidth.Truncate(n.Name, nodeLabel, "…") }
func (node) Width() int      { return nodeWidth }
func (node) Height() int     { return nodeHeight }

// wideDrawing flows from left to right, with each dataset to the right of all its inputs.
func wideDrawing(graph lineage.Graph) drawing {
	nodes := inFlowOrder(graph)
	nextY := map[int]int{}
	for i := range nodes {
		n := &nodes[i]
		n.X, n.Y = n.depth*columnStep, nextY[n.depth]
		// Level with its first input, where there is room.
		if input := slices.IndexFunc(nodes[:i], func(m node) bool { return feeds(graph, m.Dataset, n.Dataset) }); input >= 0 {
			n.Y = max(n.Y, nodes[input].Y)
		}
		nextY[n.depth] = n.Y + rowStep
	}
	return connect(graph, nodes, func(from, to node) string {
		x1, y1, x2, y2 := from.X+nodeWidth, from.Y+nodeHeight/2, to.X, to.Y+nodeHeight/2
		return fmt.Sprintf("M%d %d C%d %d %d %d %d %d", x1, y1, x1+25, y1, x2-25, y2, x2, y2)
	})
}

// narrowDrawing fits a phone: it gives each dataset a row, and joins the rows by arcs in the margin.
func narrowDrawing(graph lineage.Graph) drawing {
	nodes := inFlowOrder(graph)
	for i := range nodes {
		nodes[i].X, nodes[i].Y = arcMargin, i*rowStep
	}
	return connect(graph, nodes, func(from, to node) string {
		y1, y2 := from.Y+nodeHeight*3/4, to.Y+nodeHeight/3
		x := arcMargin - min(20+max(y2-y1, y1-y2)/4, arcMargin*5/4)
		return fmt.Sprintf("M%d %d C%d %d %d %d %d %d", arcMargin, y1, x, y1, x, y2, arcMargin, y2)
	})
}

// inFlowOrder lists each dataset as soon as all its inputs are listed, which keeps a chain together.
func inFlowOrder(graph lineage.Graph) []node {
	var nodes []node
	waiting := slices.Clone(graph.Datasets)
	for len(waiting) > 0 {
		next := slices.MinFunc(waiting, func(a, b lineage.Dataset) int {
			// In a cycle every dataset waits for another, and the first of them breaks it.
			return cmp.Or(inputsAmong(graph, a, waiting)-inputsAmong(graph, b, waiting), depthAfter(graph, b, nodes)-depthAfter(graph, a, nodes))
		})
		nodes = append(nodes, node{Dataset: next, depth: depthAfter(graph, next, nodes)})
		waiting = slices.DeleteFunc(waiting, func(d lineage.Dataset) bool { return d == next })
	}
	return nodes
}

func inputsAmong(graph lineage.Graph, dataset lineage.Dataset, others []lineage.Dataset) (count int) {
	for _, other := range others {
		if feeds(graph, other, dataset) {
			count++
		}
	}
	return count
}

func depthAfter(graph lineage.Graph, dataset lineage.Dataset, placed []node) (depth int) {
	for _, n := range placed {
		if feeds(graph, n.Dataset, dataset) {
			depth = max(depth, n.depth+1)
		}
	}
	return depth
}

func feeds(graph lineage.Graph, from, to lineage.Dataset) bool {
	return slices.Contains(graph.Edges, lineage.Edge{From: from.Location, To: to.Location})
}

func connect(graph lineage.Graph, nodes []node, path func(from, to node) string) drawing {
	d := drawing{Nodes: nodes}
	for _, from := range nodes {
		d.Width, d.Height = max(d.Width, from.X+nodeWidth), max(d.Height, from.Y+nodeHeight)
		for _, to := range nodes {
			if feeds(graph, from.Dataset, to.Dataset) {
				d.Paths = append(d.Paths, path(from, to))
			}
		}
	}
	return d
}
