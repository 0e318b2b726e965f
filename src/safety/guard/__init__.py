"""The pipeline that every action takes, and its stages. Start reading at `pipeline.py`."""
