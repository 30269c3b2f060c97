"""What the jury tells the teams: clarifications, news and documents. All of it belongs to one round."""
