"""The parts of scripts/record-trace."""
