"""rltrace run --step"""
