import pytest

from talktree.core.errors import StorageError
from talktree.storage.disk import write_private


def test_a_write_that_fails_is_explained_and_leaves_the_old_file(tmp_path):
    write_private(file := tmp_path / "own.toml", b"old")
    file.with_suffix(".partial").mkdir()
    with pytest.raises(StorageError, match=tmp_path.name):
        write_private(file, b"new")
    assert file.read_bytes() == b"old"
