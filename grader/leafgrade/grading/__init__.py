"""The trusted side: holds the answers, compares observations with them and names mistakes."""
