<?xml version="1.0" encoding="UTF-8"?>
<ep-patent-document lang="en" country="EP" doc-number="0000001" kind="B1" date-publ="20091216">
<SDOBI><B500><B540><B541>de</B541><B542>Harnstoff</B542><B541>en</B541><B542>Urea</B542></B540></B500></SDOBI>
<description lang="en"><p>See <patcit><text>EP 2</text></patcit> for β-urea.</p></description>
<claims lang="de"><claim num="0001"><claim-text>Harnstoff.</claim-text></claim></claims>
<claims lang="en"><claim num="0001"><claim-text>Dry urea.</claim-text></claim></claims>
</ep-patent-document>
