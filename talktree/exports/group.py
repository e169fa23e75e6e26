"""What the report and the poster say of one group."""

from collections import Counter

from talktree.core.view.board import Board
from talktree.core.view.tree import Node
from talktree.exports.phrases import Phrases, clock
from talktree.exports.records import name_of
from talktree.exports.stretch import stretch_of
from talktree.exports.threads import main_threads, open_questions, threads_of

# Dark enough for text, and apart for most kinds of colour blindness. Names are always written.
COLOURS = ["#0b66a8", "#b8500a", "#0a7a5c", "#9c3f86", "#7a6200", "#4a4fb5", "#a3303c", "#3f6f7a"]


class Party:
    """A group or a round, with its people's names and colours."""

    def __init__(self, board: Board, talk_id: str, say: Phrases) -> None:
        self.id, self.tile = talk_id, board.tile(talk_id)
        self.nodes = board.tree(talk_id).nodes
        self.stretch = stretch_of(board, talk_id)
        self.untranscribed = len(board.state.talks[talk_id].waiting)
        self.people = list(dict.fromkeys([*self.tile.members, *(n.speaker for n in self.nodes)]))
        self._board, self._unnamed = board, say["unnamed"]
        self._colours = {who: COLOURS[n % len(COLOURS)] for n, who in enumerate(self.people)}
        self._numbers = {node.id: number for number, node in enumerate(self.nodes, 1)}

    def name(self, person: str | None) -> str:
        return name_of(self._board, person) or self._unnamed

    def speaker(self, node: Node) -> str:
        return self.name(node.speaker)

    def colour(self, person: str) -> str:
        return self._colours[person]

    def when(self, line_id: str) -> str:
        """A line's time or, where it has none, its number."""
        number = self._numbers[line_id]
        start = self.nodes[number - 1].start
        return f"#{number}" if start is None else clock(start)


class Group(Party):
    """`main` threads are in order of speaking, and `lead` is the fullest of them."""

    def __init__(self, board: Board, talk_id: str, say: Phrases) -> None:
        super().__init__(board, talk_id, say)
        self.threads = threads_of(self.nodes)
        main = main_threads(self.threads)
        self.lead = main[0] if main else None
        self.main = sorted(main, key=lambda thread: thread.lines[0].time)
        self.contributions = board.tree(talk_id).contributions()
        self.heard = {node.speaker for node in self.nodes}
        self.questions = open_questions(self.threads, Counter(node.above for node in self.nodes))
        self.gatherings: list[Node] = sorted(
            (node for node in self.nodes if node.gathers), key=lambda node: -len(node.gathers)
        )
