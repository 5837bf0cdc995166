"""A program of its own: decode a Parquet file under a memory cap, and keep nothing.

Arguments: the file, the most memory to use, the rows of a batch, and the bytes to stop after.
It prints the bytes of the largest batch, and of all that it decoded.
"""

import contextlib
import sys


def main(path: str, memory: str, batch_rows: str, enough: str) -> None:
    import pyarrow.parquet

    with contextlib.suppress(ImportError, ValueError, OSError):  # not every system has the cap
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (int(memory), int(memory)))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    largest = decoded = 0
    with pyarrow.parquet.ParquetFile(path, buffer_size=1 << 20, pre_buffer=False) as file:
        # These types take next to no room until they become Python's values.
        types = enumerate(map(str, file.schema_arrow.types))
        small = [n for n, name in types if "dictionary<" in name or "null>" in name]
        for batch in file.iter_batches(int(batch_rows), use_threads=False):
            size = batch.nbytes + sum(len(str(batch.column(n).to_pylist())) for n in small)
            largest, decoded = max(largest, size), decoded + size
            if decoded > int(enough):
                break
    print(largest, decoded)


if __name__ == "__main__":
    main(*sys.argv[1:])
