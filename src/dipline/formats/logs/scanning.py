"""Parse a file once, into the cache."""

from contextlib import suppress
from dataclasses import asdict, replace
from pathlib import Path

from dipline.errors import DiplineError
from dipline.formats.logs import cache
from dipline.formats.logs.channels import LogFile, mapped_log
from dipline.formats.logs.questions import ParseOptions, naming_file
from dipline.formats.logs.store import parse
from dipline.image_log import LogOptions
from dipline.plugins.registry import Plugin, plugins
from dipline.progress import Progress, no_progress

# Each part is parsed from the file's start again, so together they must stay small beside it.
_PART_BYTES = (12 << 20, 64 << 20, 256 << 20)
_LARGEST_PART_SHARE = 1 / 6


def log_suffixes() -> list[str]:
    return [f".{reader.name}" for reader in plugins("readers") if reader.problem is None]


def reader_of(path: Path) -> Plugin:
    """The one named by the longest ending of the file's name. A file that none claims may still be text."""
    claims = [reader for reader in plugins("readers") if path.name.lower().endswith(f".{reader.name}")]
    return max(claims, key=lambda reader: len(reader.name)) if claims else reader_of(path.with_name("log.txt"))


def scan_log(
    path: Path, progress: Progress = no_progress, options: LogOptions | None = None, *, in_child: bool = False
) -> LogFile:
    """The images in a file, whether or not it gives their geometry. Slow only the first time.

    `in_child` parses it in another process whatever its format, which leaves this one free for the user.
    Raises ScanQuestion where the file can be parsed in several ways, and the `options` do not say which.
    """
    parse_options = ParseOptions.of(options or LogOptions())
    fingerprint = cache.fingerprint(path)
    reader = reader_of(path)
    reader.load()
    key = cache.key_of(path, fingerprint, reader.revision)
    for folder, manifest in cache.entries(key, asdict(parse_options)):
        try:
            return mapped_log(path, fingerprint, folder, manifest)
        except (OSError, ValueError):  # some of its files are gone or cut short
            cache.discard(folder)
    with cache.new_entry(key) as folder:
        with cache.flushing(folder):
            manifest = _parse(reader, path, folder, parse_options, progress, in_child)
        if cache.key_of(path, fingerprint, reader.revision) != key:
            raise DiplineError(f"{path.name} changed while it was being read. Open it again once it is complete.")
        cache.finish(folder, manifest)
        log_file = mapped_log(path, fingerprint, folder, manifest)
    cache.trim()
    return log_file


def scan_start(path: Path, progress: Progress, options: LogOptions) -> LogFile:
    """The first part of a file that would take long to scan, and otherwise all of it."""
    for size_bytes in part_sizes(path, options)[:1]:
        with suppress(DiplineError):  # only the whole file can be refused, or asked about
            part = scan_part(path, progress, options, size_bytes)
            if options.image is not None:
                part.image(options.image)
            return part
    return scan_log(path, progress, options)


def part_sizes(path: Path, options: LogOptions) -> list[int]:
    """The growing numbers of bytes that are worth showing while a file is scanned. There are none once it has been."""
    reader = reader_of(path)
    # These options count from the top row, which is the last in a file that was logged upward, or judge all its depths.
    needs_every_depth = (options.top_m, options.step_m, options.negative_depths) != (None, None, None)
    if needs_every_depth or not getattr(reader.load(), "reads_parts", False):
        return []
    key = cache.key_of(path, cache.fingerprint(path), reader.revision)
    if any(cache.entries(key, asdict(ParseOptions.of(options)))):
        return []
    return [size for size in _PART_BYTES if size <= _LARGEST_PART_SHARE * path.stat().st_size]


def scan_part(
    path: Path, progress: Progress, options: LogOptions, size_bytes: int, *, in_child: bool = False
) -> LogFile:
    """As `scan_log`, for a file's first bytes. It leaves nothing in the cache."""
    parse_options = replace(ParseOptions.of(options), first_bytes=size_bytes)
    with cache.new_entry("part") as folder:
        manifest = _parse(reader_of(path), path, folder, parse_options, progress, in_child)
        part = mapped_log(path, cache.fingerprint(path), folder, manifest, size_bytes)
    cache.remove_unfinished(folder)
    return part


def _parse(
    reader: Plugin, path: Path, folder: Path, options: ParseOptions, progress: Progress, in_child: bool
) -> cache.Manifest:
    try:
        if in_child or reader.load().isolated:
            from dipline.formats.logs.child_process import parse_in_child

            return parse_in_child(reader, path, folder, options, progress)
        return parse(reader, path, folder, options, progress)
    except DiplineError as error:
        raise naming_file(error, path.name) from None
