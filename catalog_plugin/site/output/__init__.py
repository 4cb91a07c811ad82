"""The folder that a site is written to. A build removes from it only what a build put there."""
