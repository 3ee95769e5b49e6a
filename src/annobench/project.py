"""Where the workflow and the configs are: inside an installed wheel, or in the checkout."""

from pathlib import Path

PACKAGE = Path(__file__).parent
ROOT = PACKAGE / "bundled" if (PACKAGE / "bundled").is_dir() else PACKAGE.parents[1]
SNAKEFILE = ROOT / "Snakefile"
CONFIGS = ROOT / "config"
PROFILES = ROOT / "workflow" / "profiles"
DEFAULT_CONFIG = CONFIGS / "config.yaml"
