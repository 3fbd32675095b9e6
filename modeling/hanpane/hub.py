"""Uploading to the Hugging Face Hub, for models and datasets alike. Nothing goes public unless that is asked for."""

import shlex
from collections.abc import Mapping, Sequence
from pathlib import Path

from hanpane.errors import HanpaneError


def upload(
    folder: Path, files: Mapping[str, Path], repo_id: str, *, kind: str, public: bool, retry: Sequence[str]
) -> str:
    """Upload the files of a "model" or a "dataset" in one commit, and give the repository's address.

    Args:
        files: By their names in the repository.
        retry: The command that would try again, without its folder, repository and options.
    """
    from huggingface_hub import CommitOperationAdd, HfApi

    api = HfApi()
    try:
        address = api.create_repo(repo_id, repo_type=kind, private=not public, exist_ok=True)
        is_private = api.repo_info(address.repo_id, repo_type=kind).private
        exposed = not public and not is_private
        if not exposed:
            operations = [CommitOperationAdd(name, path) for name, path in files.items()]
            api.create_commit(address.repo_id, operations, commit_message=f"Upload the {kind}", repo_type=kind)
        if public and is_private:
            api.update_repo_settings(address.repo_id, private=False, repo_type=kind)
    # The client raises its own errors, those of its HTTP library and plain RuntimeErrors.
    except Exception as error:
        command = shlex.join([*retry, str(folder), repo_id, *["--public"] * public])
        cause = " ".join(str(error).split())
        raise HanpaneError(
            f"the push failed ({cause}). The {kind} is whole in {folder}. To retry: {command}"
        ) from error
    if exposed:
        raise HanpaneError(f"{repo_id} exists and is public, so nothing was uploaded; choose another name, or --public")
    return str(address)
