<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE PubmedArticleSet PUBLIC "-//NLM//DTD PubMedArticle//EN" "pubmed.dtd">
<PubmedArticleSet>
<PubmedArticle><MedlineCitation><PMID Version="1">11</PMID><Article>
  <ArticleTitle>H<sub>2</sub>O<sub>2</sub> and <i>β</i>-carotene.</ArticleTitle>
  <Abstract>
    <AbstractText Label="METHODS">We used <mml:math xmlns:mml="http://www.w3.org/1998/Math/MathML">
      <mml:mmultiscripts> <mml:mi>He</mml:mi> <mml:mprescripts/> <mml:none/> <mml:mn>3</mml:mn> </mml:mmultiscripts>
    </mml:math> and
      urea.</AbstractText>
    <AbstractText Label="RESULTS">Ca<sup>2+</sup> fell (p &lt; 0.05).</AbstractText>
    <CopyrightInformation>Not part of the text.</CopyrightInformation>
  </Abstract></Article>
  <CommentsCorrectionsList><CommentsCorrections><PMID>99</PMID></CommentsCorrections></CommentsCorrectionsList>
</MedlineCitation></PubmedArticle>
<PubmedArticle><MedlineCitation><PMID Version="2">11</PMID><Article>
  <ArticleTitle>Only a title.</ArticleTitle>
</Article></MedlineCitation></PubmedArticle>
<PubmedArticle><MedlineCitation><PMID>12</PMID><Article><ArticleTitle/></Article></MedlineCitation></PubmedArticle>
<PubmedBookArticle><BookDocument><PMID>13</PMID><Book><BookTitle>Solvents</BookTitle></Book>
  <Abstract><AbstractText>On toluene.</AbstractText></Abstract>
</BookDocument></PubmedBookArticle>
<DeleteCitation><PMID>14</PMID></DeleteCitation>
</PubmedArticleSet>
