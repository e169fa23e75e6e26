import pytest

from talktree.core.exchange import Speech, Transcript
from talktree.models.score.rounds import question_of
from talktree.storage.formats import load_formats


@pytest.mark.parametrize("spelling", ["pda", " PDA"])
def test_training_reads_formats_roles_and_languages_as_analysis_does(spelling):
    speeches = (Speech(role="lo", text="宿題は必要です。"), Speech(role="pm", text="いいえ。"))
    debate = Transcript(motion="Homework", format=spelling, language="ja-JP", speeches=speeches)
    question = question_of(debate, load_formats())
    assert [speech.side for speech in question.speeches] == ["opp", "gov"]
    assert question.language == "ja"
