"""Where volumes come from: GitHub, the site, or a folder."""

from pathlib import Path

from frus_threats.errors import FrusError
from frus_threats.settings import Settings
from frus_threats.sources.base import Source, SourceUnavailable

__all__ = ["Source", "SourceUnavailable", "open_source"]


def open_source(settings: Settings) -> Source:
    """The source that FRUS_SOURCE names. Opening it reads and requests nothing."""
    if not settings.source:
        raise FrusError(f"{settings.home} was loaded from a folder. Name it once in FRUS_SOURCE, or say github.")
    if settings.source == "github":
        from frus_threats.sources.github import GitHubSource

        return GitHubSource()
    if settings.source == "site":
        from frus_threats.sources.site.source import SiteSource

        return SiteSource(settings)
    from frus_threats.sources.folder import FolderSource

    return FolderSource(Path(settings.source))
