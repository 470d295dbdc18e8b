filter(ARRAY[
    if(unanswered, 'unanswered'), if(handed_over, 'handed over'), if(failure IS NOT NULL, 'failed'), if(no_reply, 'no reply'),
    if(objected, 'objected'), if(NOT feedback, 'thumbs down'), if(unhelpful, 'unhelpful')
  ], shown -> shown IS NOT NULL)
