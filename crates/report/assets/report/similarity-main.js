// Starts similarity.html.

drawSimilarity(recordLines.length - 1, (id) => id);
startDialog();
