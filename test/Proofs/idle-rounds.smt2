; RUN: %prove %s
; Skipping the rounds in which a remainder is not zero (IdleRounds.cpp). The dividend of
; round k is ahead - k, or its negation.

; The first round and its quotient come from a signed division. The twin has no fix-up.
(declare-const a (_ BitVec 8)) (declare-const b (_ BitVec 8))
(define-fun wide ((v (_ BitVec 8))) (_ BitVec 16) ((_ sign_extend 8) v))
(define-fun first-round-at-8-bits ((wrong Bool)) Bool
  (let ((short (and (not wrong) (bvslt (bvsrem a b) #x00))))
  (let ((start (bvadd (bvsrem a b) (ite short b #x00)))
        (floor (bvsub (bvsdiv a b) (ite short #x01 #x00))))
    (=> (bvsgt b #x00)
        (and (bvult start b)
             (= (wide a) (bvadd (bvmul (wide floor) (wide b)) (wide start))))))))

; Round k >= 0 has a multiple just if it is start + n d for an n >= 0, and its quotient
; is then floor - n. The twin may start a period late.
(declare-const ahead Int) (declare-const d Int) (declare-const k Int) (declare-const q Int)
(declare-const start Int) (declare-const floor Int)
(define-fun busy-rounds ((wrong Bool)) Bool
  (let ((n (- floor q)))
    (=> (and (<= 0 start (ite wrong d (- d 1))) (>= d 1) (= ahead (+ (* floor d) start)))
        (= (and (>= k 0) (= (- ahead k) (* q d)))
           (and (>= n 0) (= k (+ start (* n d))))))))

; Below 2^30 the next round's number cannot wrap.
(declare-const round (_ BitVec 32)) (declare-const step (_ BitVec 32))
(define-fun no-wrap ((wrong Bool)) Bool
  (let ((bound (ite wrong #x80000000 #x40000000)))
    (=> (and (bvult round bound) (bvult step bound)) (bvsge (bvadd round step) round))))
