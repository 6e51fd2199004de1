# Headings that were renamed, so that old links to chapters/CHAPTER.html#OLD still lead to them.
globe:
  three-more-routes-to-the-posterior-optional: lesson-4-walk
bakery:
  straightening-the-ridge-optional: straightening-the-ridge
  conjugacy-again: the-exact-answer
  a-fair-trial: lesson-7-a-fair-trial
  is-the-method-calibrated-optional: how-often-is-the-court-wrong
