(declare-const x (_ BitVec 64))
(declare-const a (_ BitVec 64))
(declare-const b (_ BitVec 64))

(define-fun false-rule ((wrong Bool)) Bool (= x a))
(define-fun true-twin ((wrong Bool)) Bool (= x x))
(define-fun too-hard ((wrong Bool)) Bool
  (and (not wrong)
       (=> (bvugt b #x0000000000000000)
           (= (bvudiv (bvudiv x a) b) (bvudiv (bvudiv x b) a)))))
