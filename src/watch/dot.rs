//! A search tree in Graphviz's DOT language.

use super::tree::{SearchTree, TreeNode};
use crate::cost::Cost;
use crate::outcome::Outcome;

const PREAMBLE: &str = r##"digraph search {
  graph [ordering=out, nodesep=0.15, ranksep=0.3, fontname="sans-serif"];
  node [shape=box, style="filled,rounded", fillcolor=white, color="#57606a", fontname="monospace", fontsize=10];
  edge [color="#57606a", arrowsize=0.6, fontname="sans-serif", fontsize=10];
"##;

impl<S, A, C: Cost> SearchTree<S, A, C> {
    /// The tree in the DOT language, with states and actions written by the two functions. Their
    /// text is escaped, and may have several lines.
    ///
    /// A node shows its number among the expansions, its state, and `g`, `h` and `f`. The
    /// [marked](Self::mark) path is green, other expanded nodes are grey, and dropped ones dashed.
    pub fn to_dot(
        &self,
        mut describe_state: impl FnMut(&S) -> String,
        mut describe_action: impl FnMut(&A) -> String,
    ) -> String {
        let mut dot = PREAMBLE.to_owned();
        if self.is_truncated() {
            dot += "  label=\"The search went on: beside any solution, only its first nodes are \
                    shown.\"; labelloc=t;\n";
        }
        for (id, node) in self.nodes.iter().enumerate().filter(|(_, node)| self.shows(node)) {
            let order = node.order.map(|order| format!("#{order}\n")).unwrap_or_default();
            let label = quote(&format!("{order}{}\n{}", describe_state(&node.state), costs(node)));
            let (node_style, edge_style) = styles(node);
            dot += &format!("  n{id} [label={label}{node_style}];\n");
            if let Some((parent, action)) = &node.arrival {
                let label = quote(&format!(" {}", describe_action(action)));
                dot += &format!("  n{parent} -> n{id} [label={label}{edge_style}];\n");
            }
        }
        dot + "}\n"
    }
}

fn costs<S, A, C: Cost>(&TreeNode { g, h, .. }: &TreeNode<S, A, C>) -> String {
    match h.map(|h| (h, g.try_add(h))) {
        None => format!("g={g:?}"),
        Some((h, None)) => format!("g={g:?} h={h:?}"),
        Some((h, Some(f))) => format!("g={g:?} h={h:?}\nf={f:?}"),
    }
}

/// The attributes of a node, and of the edge into it.
fn styles<S, A, C>(node: &TreeNode<S, A, C>) -> (&'static str, &'static str) {
    if node.is_marked {
        (
            r##", fillcolor="#c6efce", color="#1a7f37", penwidth=2"##,
            r##", color="#1a7f37", penwidth=2.5"##,
        )
    } else if node.order.is_some() {
        (r##", fillcolor="#e4e8ec""##, "")
    } else if node.outcome == Some(Outcome::Dropped) {
        (r#", style="dashed,rounded""#, ", style=dashed")
    } else {
        ("", "")
    }
}

/// Graphviz reads both backslash escapes and HTML entities in a label.
fn quote(text: &str) -> String {
    let text = text.replace('\\', r"\\").replace('"', "\\\"").replace('&', "&amp;");
    let lines: Vec<_> = text.lines().map(|line| line.replace(char::is_control, " ")).collect();
    format!("\"{}\"", lines.join(r"\n"))
}
