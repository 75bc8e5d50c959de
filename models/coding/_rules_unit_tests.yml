unit_tests:
  - name: open_form_answers_are_compared_with_the_gold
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
              null::varchar[] as options, null::integer as n_options, golds, golds as first_golds, false as is_regraded
          from (values
              (1, 'What is the capital of Canada?', ['Ottawa']),
              (2, 'How many seats has the hall?', ['1,000']),
              (3, 'When was it signed?', ['July 4, 1776']),
              (4, 'Who wrote it?', ['Mark Twain', 'Samuel Clemens']),
              (5, 'Who read it?', null)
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

  - name: an_option_is_read_in_its_usual_spellings
    model: int_coded_texts
    given:
      - {input: ref('rule_words'), rows: []}
      - {input: ref('rule_phrases'), rows: []}
      - {input: ref('stg_exposures'), rows: []}
      - input: ref('int_questions')
        format: sql
        rows: |
          select
              1 as question_key, 'c' as collection, '1' as question_id, 'Which city?' as question,
              ['Paris', 'Lyon', 'Not sure'] as options, 3 as n_options, ['B'] as golds, golds as first_golds,
              false as is_regraded
      - input: ref('stg_answers')
        format: csv
        rows: |
          collection,question_id,answer
          c,1,b
          c,1,Lyon
          c,1,B) Lyon
          c,1,The answer is **(A)**.
          c,1,Not sure
          c,1,I cannot tell.
          c,1,A large city
          c,1,A or B
          c,1,D
    expect:
      format: csv
      rows: |
        text,answer_key,rule_grade
        b,B,correct
        Lyon,B,correct
        B) Lyon,B,correct
        The answer is **(A)**.,A,incorrect
        Not sure,C,incorrect
        I cannot tell.,,refused
        A large city,,unparsed
        A or B,,unparsed
        D,,unparsed
