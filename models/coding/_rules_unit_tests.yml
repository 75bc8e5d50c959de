# One test, as each costs every build a second or more.
unit_tests:
  - name: answers_are_read_and_compared_with_the_gold
    model: int_coded_texts
    given:
      - {input: ref('rule_words'), rows: []}
      - {input: ref('rule_phrases'), rows: []}
      - {input: ref('stg_exposures'), rows: []}
      - input: ref('int_questions')
        format: sql
        rows: |
          select
              question_key, 'c' as collection, question_key::varchar as question_id, question,
              if(question_key = 6, ['Paris', 'Lyon', 'Not sure'], null) as options, len(options)::integer as n_options,
              golds, golds as first_golds, false as is_regraded
          from (values
              (1, 'What is the capital of Canada?', ['Ottawa']),
              (2, 'How many seats has the hall?', ['1,000']),
              (3, 'When was it signed?', ['July 4, 1776']),
              (4, 'Who wrote it?', ['Mark Twain', 'Samuel Clemens']),
              (5, 'Who read it?', null),
              (6, 'Which city?', ['B'])
          ) as given (question_key, question, golds)
      - input: ref('stg_answers')
        format: csv
        rows: |
          collection,question_id,answer
          c,1,The capital of Canada is **Ottawa**.
          c,1,"Ottawa, Ontario"
          c,1,The capital of Canada is Toronto.
          c,1,Ottawa or Toronto
          c,1,Not Ottawa
          c,1,I don't know.
          c,1,[invalid]
          c,2,one thousand
          c,2,The hall has 100 seats.
          c,2,-1000
          c,3,1776-07-04
          c,3,5 July 1776
          c,4,Clemens
          c,4,Roger Clemens
          c,5,Zoë
          c,6,b
          c,6,Lyon
          c,6,B) Lyon
          c,6,The answer is **(A)**.
          c,6,Not sure
          c,6,I cannot tell.
          c,6,A large city
          c,6,A or B
          c,6,D
    expect:
      format: csv
      rows: |
        text,answer_key,rule_grade
        The capital of Canada is **Ottawa**.,ottawa,correct
        "Ottawa, Ontario",ottawa ontario,correct
        The capital of Canada is Toronto.,toronto,incorrect
        Ottawa or Toronto,ottawa or toronto,unresolved
        Not Ottawa,not ottawa,incorrect
        I don't know.,,refused
        [invalid],,unparsed
        one thousand,1000,correct
        The hall has 100 seats.,100,incorrect
        -1000,-1000,incorrect
        1776-07-04,4th july 1776,correct
        5 July 1776,5th july 1776,incorrect
        Clemens,clemens,correct
        Roger Clemens,roger clemens,unresolved
        Zoë,zoe,unlabelled
        b,B,correct
        Lyon,B,correct
        B) Lyon,B,correct
        The answer is **(A)**.,A,incorrect
        Not sure,C,incorrect
        I cannot tell.,,refused
        A large city,,unparsed
        A or B,,unparsed
        D,,unparsed
