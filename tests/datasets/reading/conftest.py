import json

import pytest

from datasets.reading import InputError, Purpose, ReadOptions, read_rows


@pytest.fixture
def save(tmp_path):
    """Bytes and text are saved as they are; anything else as JSON, or a list as JSON Lines."""

    def save(content, name=None):
        if not isinstance(content, str | bytes):
            name = name or ("rows.jsonl" if isinstance(content, list) else "rows.json")
            lines = content if name.endswith(".jsonl") else [content]
            content = "".join(json.dumps(line) + "\n" for line in lines)
        path = tmp_path / (name or "rows.csv")
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


@pytest.fixture
def read(save):
    def read(content, purpose="tasks", name=None, **options):
        path = content if hasattr(content, "exists") else save(content, name)
        return read_rows(path, purpose=Purpose(purpose), options=ReadOptions(**options))

    return read


@pytest.fixture
def refusal(read):
    def refusal(*arguments, **options):
        with pytest.raises(InputError) as raised:
            read(*arguments, **options)
        return str(raised.value)

    return refusal
